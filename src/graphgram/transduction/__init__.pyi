from .auto import VertexClassifier as VertexClassifier
from .baselines import GraphBaseline as GraphBaseline
from .bounds import transduction_bound as transduction_bound
from .features import feature_graph as feature_graph
from .spore import MklSpore as MklSpore
from .spore import Spore as Spore
from .theta import lovasz_theta as lovasz_theta
