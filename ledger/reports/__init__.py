"""Reports as data. The renderers in `cli.render` give each of them every format."""
