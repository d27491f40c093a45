from tosalint.lit import configure

configure(config, lit_config, __file__, plugins=["../block_scale.py"])
