"""C-SVMs with a bias on a precomputed kernel, fitted along a path of C and certified."""

from graphgram.svm.fits import Fits, SvmOptions
from graphgram.svm.solver import Solver
from graphgram.svm.validation import CrossValidation, cross_validate_path

__all__ = ["CrossValidation", "Fits", "Solver", "SvmOptions", "cross_validate_path"]
