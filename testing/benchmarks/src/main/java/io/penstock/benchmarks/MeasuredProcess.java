package io.penstock.benchmarks;

/** A process whose CPU time is measured. */
public enum MeasuredProcess {
  WORKER,
  BROKER,
  DATABASE
}
