"""Holds the scenes of the checkout to the schema in the folder that is given."""

import json
import sys
import tomllib
from pathlib import Path

from jsonschema import Draft7Validator

schema = json.loads((Path(sys.argv[1]) / "schema.json").read_text())
Draft7Validator.check_schema(schema)
validator = Draft7Validator(schema)

checkout = Path(__file__).parents[2]
scenes = [*checkout.glob("scenes/*.toml"), *checkout.glob("tests/scenes/*.toml")]
assert len(scenes) > 50
for scene in scenes:
    validator.validate(tomllib.loads(scene.read_text()))

for wrong in [
    "durations = 1",
    "solver.method = 'flip'",
    "gravity = [0]",
    "[[solid]]\ncontainer = true",
    "[[solid]]\nshape.sphere = { center = [0, 0], radius = 'one' }",
    "[[solid]]\nshape.sphere = { center = [0, 0] }",
]:
    assert not validator.is_valid(tomllib.loads(wrong)), wrong

compression = schema["properties"]["solver"]["properties"]["compression"]
assert compression["default"] == 0.01
