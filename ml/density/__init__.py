"""Road density from land cover and population, after Huang, Shao and Wang (Shenzhen)."""
