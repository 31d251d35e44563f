package io.penstock.operations.export;

import io.penstock.exporter.ExportSettings;
import io.penstock.exporter.log.LogSettings;
import io.penstock.operations.Report;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.log.Slot;
import java.util.List;
import java.util.Map;

/** Lists and drops the replication slots of a database. */
public final class SlotReports {
  private SlotReports() {}

  public static Report list(Map<String, String> connection) {
    Settings settings = new Settings(ExportSettings.definition(), connection);
    List<Slot> slots = LogSettings.provider(settings).slots(settings);
    Report report = new Report();
    add(slots, report);
    if (slots.isEmpty()) {
      report.note("This database has no slots.");
    }
    return report;
  }

  /** Adds the slot of the source connector with these settings. */
  public static void addSlotOf(Map<String, String> connector, Report report) {
    Settings settings = new Settings(ExportSettings.definition(), connector);
    String name =
        LogSettings.reader(new ExportSettings(settings), connector.getOrDefault("name", ""), "")
            .slot();
    List<Slot> slots =
        LogSettings.provider(settings).slots(settings).stream()
            .filter(slot -> slot.name().equals(name))
            .toList();
    add(slots, report);
    if (slots.isEmpty()) {
      report.note("Slot %s does not exist.", name);
    }
    report.needsAttentionIf(slots.stream().noneMatch(Slot::inUse));
  }

  public static Report drop(Map<String, String> connection, String slot) {
    Settings settings = new Settings(ExportSettings.definition(), connection);
    List<String> dropped = LogSettings.provider(settings).dropSlot(settings, slot);
    if (dropped.isEmpty()) {
      throw new FatalException("This database has no slot " + slot + ".");
    }
    Report report = new Report();
    report.note("Dropped %s.", String.join(" and ", dropped));
    return report;
  }

  private static void add(List<Slot> slots, Report report) {
    Report.Section section =
        report.section("slots", "slot", "state", "unconfirmed_bytes", "retained_bytes");
    for (Slot slot : slots) {
      String state = slot.lost() ? "lost" : slot.inUse() ? "reading" : "idle";
      section.add(slot.name(), state, slot.unconfirmedBytes(), slot.retainedBytes());
      if (slot.lost()) {
        report.note("Slot %s has lost log, so its export can only start afresh.", slot.name());
      } else if (!slot.inUse()) {
        report.note("Nothing is reading slot %s, so its log keeps growing.", slot.name());
      }
      report.needsAttentionIf(slot.lost());
    }
  }
}
