-- Invariant: a dead letter goes with its payload and its index entries. The count of all that came stays.

drop_letters(request.ids)
