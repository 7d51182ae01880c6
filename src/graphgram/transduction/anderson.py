"""Anderson acceleration of a fixed-point iteration V ← T(V)."""

import numpy as np


class Anderson:
    """Extrapolates from the last few steps, and falls back on a plain step if that does harm.

    T must be firmly non-expansive, as a step of Douglas-Rachford splitting is.
    """

    def __init__(self, like: np.ndarray, memory: int = 8) -> None:
        self._images = np.empty((memory, like.size), dtype=like.dtype)
        self._residuals = np.empty_like(self._images)
        self._gram = np.zeros((memory, memory))
        self.reset()

    def reset(self) -> None:
        """Forget the past, as is needed whenever T changes."""
        self._count = 0
        self._last: tuple[np.ndarray, np.ndarray, float] | None = None

    def step(self, point: np.ndarray, image: np.ndarray) -> np.ndarray:
        """The next point, given `image` = T(`point`)."""
        shape, image = image.shape, image.ravel()
        residual = image - point.ravel()
        norm = float(np.linalg.norm(residual))
        last, self._last = self._last, (image, residual, norm)
        if last is None:
            return image.reshape(shape)
        if self._count and norm > 2 * last[2]:
            self.reset()
            return last[0].reshape(shape)
        slot = self._count % len(self._gram)
        self._count += 1
        used = min(self._count, len(self._gram))
        np.subtract(image, last[0], out=self._images[slot])
        np.subtract(residual, last[1], out=self._residuals[slot])
        changes = self._residuals[:used]
        self._gram[slot, :used] = self._gram[:used, slot] = changes @ changes[slot]
        gram = self._gram[:used, :used]
        # The second term keeps the weights small where the residual has stopped changing.
        ridge = 1e-6 * np.trace(gram) / used + 1e-6 * norm**2 + 1e-30
        weights = np.linalg.solve(gram + ridge * np.eye(used), changes @ residual)
        correction = weights.astype(image.dtype) @ self._images[:used]
        # Every fixed point lies at least a full plain step ahead, in that step's direction. But
        # where T moves at a nearly steady pace, the least residual can lie behind, and going back
        # to it would undo each step for ever. So at least half of the step must remain.
        if correction @ residual > norm**2 / 2:
            return image.reshape(shape)
        return (image - correction).reshape(shape)
