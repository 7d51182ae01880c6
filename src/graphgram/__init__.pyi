from .complexity import rcr as rcr
from .errors import InputError as InputError
from .graphs import Graphs as Graphs
from .io import read_graphs as read_graphs
from .learning.estimators import GraphClassifier as GraphClassifier
from .learning.estimators import GraphRegressor as GraphRegressor
from .models import load_model as load_model
from .models import save_model as save_model
from .search import PreselectionSearchCV as PreselectionSearchCV
from .svm import cross_validate_path as cross_validate_path
from .transduction import Spore as Spore
from .transduction import VertexClassifier as VertexClassifier
from .transduction import lovasz_theta as lovasz_theta

__version__: str
