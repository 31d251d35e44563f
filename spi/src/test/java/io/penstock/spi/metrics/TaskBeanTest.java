package io.penstock.spi.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.util.List;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TaskBeanTest {
  private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();

  @ParameterizedTest
  @ValueSource(strings = {"", "a,task=7", "all * or ?", "\"quoted\":\nÅ"})
  void anyNameStaysAName(String connector) throws JMException {
    TaskId task = new TaskId(connector, 3);
    TaskBean<Long> bean = register(task, 1);
    try (bean) {
      ObjectName name = task.objectName("test");

      assertThat(SERVER.getAttribute(name, "n")).isEqualTo(1L);
      assertThat(ObjectName.unquote(name.getKeyProperty("connector"))).isEqualTo(connector);
      assertThat(name.getKeyProperty("task")).isEqualTo("3");
    }
  }

  @Test
  void aTaskThatStopsLateLeavesItsSuccessorsBean() throws JMException {
    TaskId task = new TaskId("orders", 0);
    TaskBean<Long> stale = register(task, 1);
    TaskBean<Long> successor = register(task, 2);

    stale.close();
    assertThat(SERVER.getAttribute(task.objectName("test"), "n")).isEqualTo(2L);
    successor.close();
    assertThat(SERVER.isRegistered(task.objectName("test"))).isFalse();
  }

  private static TaskBean<Long> register(TaskId task, long value) {
    return TaskBean.register(
        "test", task, List.of(Metric.<Long>count("n", "", n -> n)), () -> value);
  }
}
