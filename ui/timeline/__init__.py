"""The timeline widget: the take, its shots and its curves along one axis of time."""
