"""The job that adapts CDTD to each episode's support clips, and then scores its queries."""

from models.cdtd.settings import EpisodesSpec, HeadSettings
from models.cdtd.solver import EpisodeSolver
from models.core.device import claim_device
from models.features.episodes import save_episodes
from motion.core.job import Context, run_job
from motion.core.messages import log
from motion.core.scores import LABEL, Scores, load_arrays


def _chosen_settings(spec: EpisodesSpec) -> tuple[int, HeadSettings]:
    """Return the steps of adaptation and the head's settings: the best tried, or the only ones."""
    if spec.choice:
        header, (accuracies,) = load_arrays(spec.choice)
        best = header["tried"][accuracies.argmax()]
        # What was tried is one flat dict, of the number of steps and the head's settings.
        head_settings = {key: value for key, value in best.items() if key != "representation_steps"}
        return best["representation_steps"], head_settings
    (n_steps,) = spec.few_shot.representation_steps
    (head_settings,) = spec.few_shot.head_settings(spec.head)
    return n_steps, head_settings


def main(spec: EpisodesSpec, context: Context) -> None:
    """Solve the problem. Save `Scores` if it has its own queries, and else `EpisodeScores`."""
    solver = EpisodeSolver(spec, claim_device(context))
    n_steps, head_settings = _chosen_settings(spec)
    scores = [probabilities for (probabilities,) in solver.solve(n_steps, [head_settings])]

    n_parameters = solver.head.n_parameters
    if n_steps > 0:
        n_parameters += solver.n_representation_parameters
    facts = {"representation_steps": n_steps, **head_settings, "parameters_adapted": n_parameters}
    n_queries = sum(len(episode.queries) for episode in solver.episodes)
    log.info(f"scored {n_queries:,} queries in {len(solver.episodes):,} episode(s): {facts}")

    problem = spec.problem
    if problem.queries:
        classes = {LABEL: problem.classes}
        Scores(solver.query_ids, classes, {LABEL: scores[0]}, facts).save(context.output)
    else:
        save_episodes(context.output, solver.query_ids, problem, solver.episodes, scores, facts)


if __name__ == "__main__":
    run_job(EpisodesSpec, main)
