"""Still pictures of data and results, drawn with matplotlib."""

from .charts import board, boundary, clusters, dendrogram, distortion, heatmap, image, row, som_net

__all__ = ["board", "boundary", "clusters", "dendrogram", "distortion", "heatmap", "image", "row", "som_net"]
