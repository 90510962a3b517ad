"""This machine's proxy, certificates, HTTP client and folders."""
