package dev.octet.internal.plan;

import dev.octet.Limits;
import dev.octet.internal.parallel.ThreadPool;
import dev.octet.internal.tensor.Budget;
import dev.octet.internal.tensor.NdArray;

/** Gives each caller of a program its memory, once the heap and the limit have room for it. */
final class Runs {
  /** Runs that hold less do not queue, which would cost them more than their work. */
  private static final long LEAST_QUEUED_BYTES = 1 << 20;

  private final ThreadPool pool;
  private final Limits limits;
  private final long weightBytes;
  private final HeapQueue.Account account;
  private final IdleRuns idle = new IdleRuns(IdleRuns.KEPT);

  /**
   * What the last run held beyond its plan, in subgraphs and results whose shapes depend on data.
   */
  private volatile long unplannedBytes;

  Runs(ThreadPool pool, Limits limits, long weightBytes) {
    this.pool = pool;
    this.limits = limits;
    this.weightBytes = weightBytes;
    account = new HeapQueue.Account(limits.get(Limits.Bound.MEMORY_BYTES));
  }

  NdArray[] execute(CompiledGraph graph, NdArray[] inputs, Request request, Destinations places) {
    Plan plan = graph.planFor(inputs);
    try {
      return attempt(graph, plan, inputs, request, places, false);
    } catch (OutOfMemoryError crowded) {
      // A run changes nothing, so it can start again when it has the heap to itself.
      try {
        if (request.observer() == null) {
          return attempt(graph, plan, inputs, request, places, true);
        }
        throw crowded;
      } catch (OutOfMemoryError e) {
        throw Budget.heapTooSmall(weightBytes + plan.memory().bytes() + unplannedBytes);
      }
    }
  }

  private NdArray[] attempt(
      CompiledGraph graph,
      Plan plan,
      NdArray[] inputs,
      Request request,
      Destinations places,
      boolean isAlone) {
    long planned = plan.memory().bytes();
    long unplanned = unplannedBytes;
    HeapQueue.Ticket ticket = null;
    ArenaClaim claim = new ArenaClaim(idle, plan, isAlone ? HeapQueue.ALL : unplanned);
    if (isAlone || planned + unplanned >= LEAST_QUEUED_BYTES) {
      ticket = HeapQueue.SHARED.enter(account, planned + unplanned, claim, request.deadline());
    } else {
      claim.stake();
    }
    try {
      IdleRuns.Kept kept = claim.kept();
      Run run = kept == null ? new Run(pool, limits) : kept.run();
      try {
        if (ticket != null) {
          run.reserve(graph, plan);
          HeapQueue.SHARED.settle(
              ticket, plan.memory().outputBytes() + unplanned + ArenaClaim.SCRATCH_BYTES);
        }
        NdArray[] outputs = run.start(graph, plan, inputs, request, places);
        // A failed run's memory is dropped instead, since it may be what filled the heap.
        long peak = run.peakBytes();
        unplannedBytes = peak - planned;
        idle.give(run, kept, peak);
        return outputs;
      } catch (OutOfMemoryError e) {
        unplannedBytes = Math.max(unplanned, run.peakBytes() - planned);
        throw e;
      }
    } finally {
      if (ticket != null) {
        HeapQueue.SHARED.leave(ticket);
      }
    }
  }

  void close() {
    idle.close();
  }
}
