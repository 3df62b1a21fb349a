"""What every kind of view declares."""

from wordlab.params.base import Profile, Section


class ViewParams(Section):
    """One way of turning a column of the corpus into numbers."""

    column: str = "text"
    profile: Profile | None = None  # make the view in this profile only

    @property
    def layer_choices(self) -> tuple[int, ...]:
        """The values that a model's `layer` can take with this view."""
        return ()

    @property
    def display_priority(self) -> tuple[int, ...]:
        """A sort key that puts first the views that people can read best: whole words of the whole text."""
        return (2,)
