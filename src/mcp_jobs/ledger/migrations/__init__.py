"""The ledger's formats. No other code knows an old one."""
