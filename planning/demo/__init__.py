"""The demo project: real streets, land use and POIs of central Helsinki, and generated data for the rest."""
