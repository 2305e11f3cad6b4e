"""The essay methods. `model/methods.py` names them."""
