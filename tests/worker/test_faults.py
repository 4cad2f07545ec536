from benchmarks.faults import FAULTS, fault_run


def test_no_fault_loses_or_doubles_a_post_or_a_decision(kafka):  # the fixture skips where Kafka cannot run
    rounds = 0
    for name, run, errors in fault_run(posts=2000 * len(FAULTS), faults=len(FAULTS)):
        assert not any(errors.values()), (name, errors)
        assert run.decided
        rounds += 1
    assert rounds == len(FAULTS)
