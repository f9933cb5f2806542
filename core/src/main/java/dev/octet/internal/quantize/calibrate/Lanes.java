package dev.octet.internal.quantize.calibrate;

import dev.octet.OctetException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/**
 * Runs a few tasks side by side. Whole samples share cores better than the steps of one sample do,
 * since no tensor then crosses from one core's cache to another's.
 */
final class Lanes implements AutoCloseable {
  private final Deque<Lane> running = new ArrayDeque<>();

  private record Lane(Thread thread, FutureTask<?> task) {}

  /** Starts a task once fewer than {@code width} are running. Earlier failures come first. */
  void start(int width, Runnable work) {
    while (running.size() >= width) {
      finishOldest();
    }
    if (width == 1) {
      work.run();
      return;
    }
    FutureTask<?> task = new FutureTask<>(work, true);
    Thread thread = new Thread(task, "octet-calibration");
    thread.setDaemon(true);
    thread.start();
    running.add(new Lane(thread, task));
  }

  /**
   * Does something on the caller. If that fails, a failure of an earlier task still comes first.
   */
  <T> T inTurn(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      finishAll();
      throw e;
    }
  }

  static OctetException interruption() {
    return new OctetException(OctetException.Kind.CANCELLED, "quantization was interrupted");
  }

  void finishAll() {
    while (!running.isEmpty()) {
      finishOldest();
    }
  }

  private void finishOldest() {
    try {
      running.element().task.get();
      running.element().thread.join();
      running.remove();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw interruption();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) e.getCause();
    }
  }

  /** Stops whatever a failure left running. */
  @Override
  public void close() {
    running.forEach(lane -> lane.thread.interrupt());
    boolean wasInterrupted = false;
    while (!running.isEmpty()) {
      try {
        running.element().thread.join();
        running.remove();
      } catch (InterruptedException e) {
        wasInterrupted = true;
      }
    }
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
