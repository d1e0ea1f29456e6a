import torch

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
