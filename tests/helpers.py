import torch

from models.decoding.batch import write
from models.decoding.jobs import Job
from models.model import Model
from models.recipe import Recipe
from models.training.loop import fit
from orchestrator.dotted import merge

CPU = torch.device("cpu")
TURNS = [{"speaker": "Tara", "text": "weekend pe trip pe chalein?"}]
TINY = {
    "context": {"turns": 2, "tokens": 48},
    "backbone": {"width": 32, "layers": 2, "heads": 2, "vocabulary": 600},
    "personality": {"width": 16, "heads": 2, "vocabulary": 600},
    "optim": {"batch_size": 16, "max_steps": 4, "precision": "fp32"},
    "decoding": {"max_tokens": 12},
}


def tiny_recipe(changes=None):
    return Recipe(**merge(TINY, changes or {}))


def train(recipe, corpus, folder):
    return list(fit(recipe, corpus, folder, CPU))


def active_model(corpus, changes):
    """An untrained model whose fusion has an effect, which at step 0 it would not."""
    model = Model.create(tiny_recipe(changes), corpus).eval()
    if fusion := model.response.fusion:
        for parameter in fusion.parameters():
            torch.nn.init.normal_(parameter, std=0.3)
    return model


def generate(response, prompts, labels, settings, seeds):
    jobs = [
        Job(p, label, settings, [seed])
        for p, label, seed in zip(prompts, labels, seeds, strict=False)
    ]
    write(response, jobs)
    return [job.replies[0].tokens for job in jobs]


def full_pass(response, prompts, labels, replies):
    """-> [batch, length, vocabulary] logits"""
    backbone, state = (
        response.backbone,
        response.start(response.encode(prompts), response.choice(labels)),
    )
    return backbone.logits(backbone.decode(backbone.pad(replies), state))
