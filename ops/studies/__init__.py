"""Statistical studies of simulated floors. They take too long for the benchmarks, and time nothing but one report."""
