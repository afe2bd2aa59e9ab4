"""The typed front of the Prolog engine. Nothing else calls an operation of `service.pl`."""
