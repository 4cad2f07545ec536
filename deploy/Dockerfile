FROM python:3.14-slim-trixie AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/upstander && /opt/upstander/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.14-slim-trixie
COPY --from=build /opt/upstander /opt/upstander
RUN useradd --uid 10001 --create-home upstander
USER 10001
WORKDIR /home/upstander
ENV PATH=/opt/upstander/bin:$PATH NUMBA_CACHE_DIR=/home/upstander/.cache/numba
# Compiles the scoring kernels now, so that a container starts at once. A volume takes its owner from the folder.
RUN upstander score --text "Hello" --json && mkdir --mode 700 .upstander
ENTRYPOINT ["upstander"]
CMD ["worker"]
