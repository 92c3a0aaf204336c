"""The M/M/1 queue of queue.h in SimPy: two processes and a store."""

import random
import time
from collections.abc import Iterator

import simpy

CUSTOMERS = 1_000_000


def arrive(env: simpy.Environment, queue: simpy.Store) -> Iterator[simpy.Event]:
    for _ in range(CUSTOMERS):
        yield env.timeout(random.expovariate(0.9))
        queue.put(env.now)


def serve(env: simpy.Environment, queue: simpy.Store) -> Iterator[simpy.Event]:
    total_time = 0.0
    for _ in range(CUSTOMERS):
        arrival = yield queue.get()
        yield env.timeout(random.expovariate(1))
        total_time += env.now - arrival
    return total_time


def main() -> None:
    random.seed(1)
    start_s = time.process_time()
    env = simpy.Environment()
    queue = simpy.Store(env)
    env.process(arrive(env, queue))
    total_time = env.run(env.process(serve(env, queue)))
    print(total_time / CUSTOMERS, time.process_time() - start_s)


if __name__ == "__main__":
    main()
