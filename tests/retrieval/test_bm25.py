def test_an_installed_jax_is_not_started(gentool, tmp_path):
    (tmp_path / "jax.py").write_text("raise SystemExit('JAX took the GPU')")
    env = {"PYTHONPATH": str(tmp_path)}
    line = "retrieve", "--documents", "-", "--question", "Which sentence?"
    done = gentool(*line, stdin=[{"text": "One sentence."}], env=env)
    assert done.records[0]["passages"][0]["text"] == "One sentence."
