"""Traces and metrics, through OpenTelemetry's API."""
