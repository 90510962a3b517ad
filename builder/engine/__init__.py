"""Docker and Podman. No other package imports the SDK's client: the others get an `Engine` from `connect`."""
