"""How this host reaches the network: its proxy, CA, package indexes and mirrors."""
