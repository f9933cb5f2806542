package dev.octet.internal.plan;

import dev.octet.internal.ir.Fact;
import dev.octet.internal.op.Failures;
import dev.octet.internal.op.Inputs;
import dev.octet.internal.op.Operator;
import dev.octet.internal.op.Step;
import dev.octet.internal.plan.Plan.Action;
import dev.octet.internal.plan.Plan.Mode;
import dev.octet.internal.tensor.NdArray;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A plan laid over one caller's memory, so that running it again allocates only its outputs. */
final class Frame {
  private final Plan plan;
  private final NdArray[] planned;
  private final NdArray[] values;
  private final NdArray[][] arguments;
  private final NdArray[][] results;

  /** The actions that have anything to do; an observer is told of the others too. */
  private final int[] working;

  /**
   * The steps whose operands all lie in this frame. After a large layer the plan is out of the
   * cache, so these run without a look at it.
   */
  private final @Nullable Step[] selfContained;

  private final int[][] spentAfter;
  private final long[] lateBytes;
  private final BitSet fresh = new BitSet();

  /** For each value, its place among the outputs, or -1. */
  private final int[] positions;

  private Destinations destinations = Destinations.NEW_MEMORY;

  Frame(Plan plan, int[] outputs, Object[] buffers) {
    this.plan = plan;
    positions = new int[plan.facts().length];
    Arrays.fill(positions, -1);
    for (int i = 0; i < outputs.length; i++) {
      positions[outputs[i]] = i;
    }
    List<Action> actions = plan.actions();
    planned = new NdArray[plan.facts().length];
    for (int value = 0; value < planned.length; value++) {
      if (plan.facts()[value].hasValue()) {
        planned[value] = plan.facts()[value].value();
      }
    }
    arguments = new NdArray[actions.size()][];
    results = new NdArray[actions.size()][];
    for (int at = 0; at < actions.size(); at++) {
      Action action = actions.get(at);
      arguments[at] = new NdArray[action.node().inputs().length];
      results[at] = new NdArray[action.results().size()];
      for (int i = 0; i < results[at].length; i++) {
        Fact result = action.results().get(i);
        if (action.mode() == Mode.FOLDED) {
          results[at][i] = result.value();
        } else if (action.mode() == Mode.BOUND) {
          int buffer = plan.memory().assignments(at)[i];
          if (buffer == MemoryLayout.FRESH) {
            fresh.set(action.output(i));
          } else {
            results[at][i] = NdArray.wrap(result.type(), result.shape(), buffers[buffer]);
          }
        } else if (planned[action.node().inputs()[0]] != null) {
          results[at][i] = planned[action.node().inputs()[0]].reshape(result.shape());
        }
        if (action.output(i) != CompiledNode.ABSENT) {
          planned[action.output(i)] = results[at][i];
        }
      }
    }
    working = working();
    selfContained = new Step[actions.size()];
    for (int at : working) {
      Action action = actions.get(at);
      NdArray[] known = plannedArguments(action.node());
      if (known != null && action.mode() == Mode.BOUND && isPlanned(at)) {
        arguments[at] = known;
        selfContained[at] = action.step();
      }
    }
    values = planned.clone();
    spentAfter = spentAfter(plan);
    lateBytes = new long[values.length];
  }

  private int[] working() {
    IntStream.Builder found = IntStream.builder();
    for (int at = 0; at < results.length; at++) {
      Mode mode = plan.actions().get(at).mode();
      if (mode != Mode.FOLDED && !(mode == Mode.VIEW && isPlanned(at))) {
        found.add(at);
      }
    }
    return found.build().toArray();
  }

  private boolean isPlanned(int at) {
    return results[at].length >= plan.actions().get(at).node().outputs().length
        && !Arrays.asList(results[at]).contains(null);
  }

  /** Returns null unless all of them lie in this frame. */
  private NdArray @Nullable [] plannedArguments(CompiledNode node) {
    NdArray[] in = new NdArray[node.inputs().length];
    for (int i = 0; i < in.length; i++) {
      in[i] = node.takes(i) ? planned[node.inputs()[i]] : null;
      if (in[i] == null && node.takes(i)) {
        return null;
      }
    }
    return in;
  }

  Plan plan() {
    return plan;
  }

  /** Runs the plan and returns outputs that share no memory with the frame or the inputs. */
  NdArray[] run(CompiledGraph graph, NdArray[] inputs, Run run, Destinations places) {
    destinations = places;
    try {
      for (int i = 0; i < inputs.length; i++) {
        values[graph.inputs()[i]] = inputs[i];
      }
      if (run.observer() == null) {
        for (int at : working) {
          performQuietly(at, run);
        }
      } else {
        for (int at = 0; at < arguments.length; at++) {
          perform(at, run);
        }
      }
      NdArray[] outputs = new NdArray[graph.outputs().length];
      for (int i = 0; i < outputs.length; i++) {
        int value = graph.outputs()[i];
        outputs[i] =
            fresh.get(value) && positions[value] == i
                ? values[value]
                : places.copy(i, values[value]);
      }
      return outputs;
    } finally {
      // An idle frame must not keep a caller's tensors alive.
      destinations = Destinations.NEW_MEMORY;
      System.arraycopy(planned, 0, values, 0, values.length);
    }
  }

  private void performQuietly(int at, Run run) {
    Step step = selfContained[at];
    if (step == null) {
      perform(at, run);
      return;
    }
    try {
      run.workers().checkCancelled();
      step.run(arguments[at], results[at], run.workers());
    } catch (RuntimeException e) {
      throw Failures.at(plan.actions().get(at).node().node(), e);
    }
  }

  private void perform(int at, Run run) {
    Action action = plan.actions().get(at);
    CompiledNode node = action.node();
    NdArray[] in = arguments[at];
    for (int i = 0; i < in.length; i++) {
      if (node.takes(i)) {
        in[i] = values[node.inputs()[i]];
      }
    }
    Observer observer = run.observer();
    long start = observer == null ? 0 : System.nanoTime();
    try {
      NdArray[] out;
      try {
        run.workers().checkCancelled();
        out = compute(at, action, in, run);
        node.checkOutputs(out.length);
      } catch (RuntimeException e) {
        throw Failures.at(node.node(), e);
      }
      for (int i = 0; i < out.length; i++) {
        if (action.output(i) != CompiledNode.ABSENT) {
          values[action.output(i)] = out[i];
        }
      }
      if (observer != null) {
        observer.stepDone(action.info(), in, out, System.nanoTime() - start);
      }
      if (action.mode() == Mode.LATE) {
        settleLate(at, node, run);
      }
    } finally {
      if (selfContained[at] == null) {
        Arrays.fill(in, null);
      }
    }
  }

  private NdArray[] compute(int at, Action action, NdArray[] in, Run run) {
    if (action.mode() == Mode.LATE) {
      return run.evaluate(action.node(), factsWithValues(action.node(), in));
    }
    NdArray[] out = results[at];
    for (int i = 0; i < out.length; i++) {
      if (out[i] == null) {
        Fact result = action.results().get(i);
        out = out.clone();
        out[i] =
            action.mode() == Mode.VIEW
                ? in[0].reshape(result.shape())
                : destinations.allocate(positions[action.output(i)], result.type(), result.shape());
      }
    }
    if (action.step() != null) {
      action.step().run(in, out, run.workers());
    }
    return out;
  }

  private Inputs factsWithValues(CompiledNode node, NdArray[] in) {
    Fact[] facts = new Fact[in.length];
    for (int i = 0; i < in.length; i++) {
      if (node.inputs()[i] != CompiledNode.ABSENT) {
        Fact known = plan.facts()[node.inputs()[i]];
        facts[i] = in[i] == null || known.hasValue() ? known : Fact.computed(in[i]);
      }
    }
    return new Inputs(facts);
  }

  /** Late results are not in reused memory, so the collector gets each as soon as it is spent. */
  private void settleLate(int at, CompiledNode node, Run run) {
    boolean ownsMemory = !(node.operator() instanceof Operator.View);
    for (int output : node.outputs()) {
      if (output != CompiledNode.ABSENT) {
        NdArray result = values[output];
        lateBytes[output] = ownsMemory ? result.heldBytes() : 0;
        run.hold(lateBytes[output]);
      }
    }
    for (int value : spentAfter[at]) {
      run.hold(-lateBytes[value]);
      values[value] = planned[value];
    }
  }

  /** Returns for each action the late values that nothing reads after it, directly or in a view. */
  private static int[][] spentAfter(Plan plan) {
    Map<Integer, List<Integer>> byLastReader =
        plan.actions().stream()
            .filter(action -> action.mode() == Mode.LATE)
            .flatMap(action -> Arrays.stream(action.node().outputs()).boxed())
            .filter(value -> value != CompiledNode.ABSENT)
            .collect(Collectors.groupingBy(plan.memory()::lastReader));
    int[][] spent = new int[plan.actions().size() + 1][];
    Arrays.fill(spent, new int[0]);
    byLastReader.forEach((at, dead) -> spent[at] = dead.stream().mapToInt(i -> i).toArray());
    return spent;
  }
}
