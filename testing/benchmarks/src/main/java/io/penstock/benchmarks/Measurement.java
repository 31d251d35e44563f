package io.penstock.benchmarks;

import java.util.List;
import java.util.Map;

/**
 * One load.
 *
 * @param cpuMicrosPerRow by process, for those that took part
 * @param remarks what the reader of the figures should know
 */
public record Measurement(
    double rowsPerSecond, Map<MeasuredProcess, Double> cpuMicrosPerRow, List<String> remarks) {}
