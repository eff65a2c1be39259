"""The questions beyond the posterior. `roles.ROLES` names the module that answers each, which is loaded when asked."""
