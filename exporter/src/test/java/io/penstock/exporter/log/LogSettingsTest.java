package io.penstock.exporter.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LogSettingsTest {
  @Test
  void givesEachNameALegalSlotOfItsOwn() {
    List<String> names = List.of("a_b", "a-b", "A_b", "é", "x".repeat(200), "x".repeat(201));

    assertThat(names.stream().map(LogSettings::slotFor))
        .doesNotHaveDuplicates()
        .allMatch(slot -> slot.matches("[a-z0-9_]{1,63}"));
  }

  /** With another name, an export would lose its slot. */
  @Test
  void keepsTheNamesOfSlots() {
    assertThat(LogSettings.slotFor("a_b")).isEqualTo("penstock_a_b");
    assertThat(LogSettings.slotFor("a-b")).isEqualTo("penstock_a_b_8ca2ed59");
  }
}
