"""Each module adds its own views and forms. None works anything out: the service has done that."""
