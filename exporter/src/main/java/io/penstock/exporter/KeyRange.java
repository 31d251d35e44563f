package io.penstock.exporter;

/** One range of a plan, by its number. */
public record KeyRange(ExportedTable feed, SplitPlan plan, int number) {}
