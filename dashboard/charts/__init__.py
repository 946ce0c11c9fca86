"""ECharts options, built with pyecharts from published rows and summaries."""
