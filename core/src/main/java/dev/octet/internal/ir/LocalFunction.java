package dev.octet.internal.ir;

import java.util.List;
import java.util.Map;

/**
 * An operator that a model defines as a graph of other operators.
 *
 * @param defaults values for the attributes that a caller leaves out
 */
public record LocalFunction(
    String domain,
    String name,
    List<String> inputs,
    List<String> outputs,
    Map<String, Attribute> defaults,
    List<Node> nodes,
    Map<String, Integer> opsets,
    Extras extras) {}
