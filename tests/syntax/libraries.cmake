# The limits tests are slow under sanitizers.
set(shards 4)
