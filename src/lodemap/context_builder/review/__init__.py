"""The pack for reviewing a change."""
