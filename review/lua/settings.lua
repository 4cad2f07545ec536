-- Reads the settings, as names and JSON values in turn.

return call('HGETALL', key.settings)
