# token is new for each change, so that its objects and hooks can be told from all others.
token: none
# colour is for Configs to set.
colour: plain
# bad fails the last hook, after a claim has been made.
bad: false
# clash asks for an object that has another owner.
clash: false
# undo adds a hook to rollbacks.
undo: true
