# Libraries on conda-forge, each with a few lines that train or compute something and check the result.

flax: |
  import jax.numpy as jnp, optax
  from flax import linen, nnx
  model, x = nnx.Linear(2, 1, rngs=nnx.Rngs(0)), jnp.eye(2)
  optimizer = nnx.Optimizer(model, optax.sgd(0.2), wrt=nnx.Param)

  @nnx.jit
  def step(model, optimizer):
      loss, grads = nnx.value_and_grad(lambda model: jnp.mean((model(x) - 3) ** 2))(model)
      optimizer.update(model, grads)
      return loss

  assert [step(model, optimizer) for _ in range(60)][-1] < 0.01

optax: |
  import jax, jax.numpy as jnp, optax
  optimizer, x = optax.adam(0.2), jnp.zeros(2)
  state = optimizer.init(x)
  for _ in range(100):
      updates, state = jax.jit(optimizer.update)(jax.grad(lambda x: jnp.sum((x - 3) ** 2))(x), state)
      x = optax.apply_updates(x, updates)
  assert abs(x - 3).max() < 0.1

numpyro: |
  import jax, jax.numpy as jnp, numpyro
  from numpyro import distributions, infer

  def model():
      mean = numpyro.sample("mean", distributions.Normal(0, 10))
      numpyro.sample("seen", distributions.Normal(mean, 1), obs=jnp.full(50, 3.0))

  sampler = infer.MCMC(infer.NUTS(model), num_warmup=100, num_samples=100, progress_bar=False)
  sampler.run(jax.random.key(0))
  assert abs(sampler.get_samples()["mean"].mean() - 3) < 0.3

equinox: |
  import equinox, jax, jax.numpy as jnp
  model = equinox.nn.Linear(2, 1, key=jax.random.key(0))
  step = equinox.filter_jit(equinox.filter_value_and_grad(lambda model: jnp.sum((model(jnp.ones(2)) - 3) ** 2)))
  for _ in range(30):
      loss, grads = step(model)
      model = equinox.apply_updates(model, jax.tree.map(lambda grad: -0.1 * grad, grads))
  assert loss < 0.01

chex: |
  import chex, jax, jax.numpy as jnp

  @chex.dataclass
  class Pair:
      x: jax.Array

  doubled = jax.jit(chex.assert_max_traces(lambda pair: Pair(x=2 * pair.x), n=1))(Pair(x=jnp.ones(2)))
  chex.assert_trees_all_close(doubled, Pair(x=jnp.full(2, 2.0)))

keras: |
  import os
  os.environ["KERAS_BACKEND"] = "jax"
  import keras, numpy as np
  model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])
  model.compile(keras.optimizers.SGD(0.2), "mse")
  assert model.fit(np.eye(2), np.full(2, 3.0), epochs=60, verbose=0).history["loss"][-1] < 0.01
