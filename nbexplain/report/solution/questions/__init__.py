"""The telling of each further question. `roles.ROLES` names the module, which is loaded when it is needed."""
