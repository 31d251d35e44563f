package io.penstock.testing.operate;

import static io.penstock.testing.fixture.ColumnSpec.Rule.KEY;
import static io.penstock.testing.fixture.ColumnType.INT64;
import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.cli.demo.cluster.KafkaBroker;
import io.penstock.cli.demo.cluster.KafkaJvm;
import io.penstock.cli.demo.cluster.Wait;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.memory.CommitProtocol;
import io.penstock.testing.memory.MemoryFixture;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands on a broker with ACLs, whose user lacks one right. */
@LongOnly
class MissingRightsIT {
  private static KafkaBroker broker;
  private static Kafka kafka;

  @AutoClose private OperatedSink sink;

  @BeforeAll
  static void startBroker() {
    broker =
        new KafkaBroker(
            KafkaJvm.QUICK_START,
            Map.of(
                "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "allow.everyone.if.no.acl.found", "true"));
    kafka = new Kafka(broker.bootstrapServers());
  }

  @AfterAll
  static void stopBroker() {
    kafka.close();
    broker.close();
  }

  /** One letter would load now, one would fail again, and one record is not loaded yet. */
  @BeforeEach
  void fill() {
    sink = new OperatedSink(new MemoryFixture(CommitProtocol.SAVEPOINTS), kafka);
    sink.upserting().keepingDeadLetters().store.createTable("t", INT64.named("id", KEY));
    sink.change(0, "{}");
    sink.change(2, "{'late':1}");
    sink.change(4, "{'late':'no'}");
    sink.load();
    sink.store.addColumn("t", INT64.named("late"));
    sink.change(6, "{}");
  }

  @ParameterizedTest
  @CsvSource({
    "DESCRIBE, describe, '', status|preview|verify|dead-letters list|dead-letters replay",
    "READ, read, '', status|preview|verify|dead-letters replay",
    "DESCRIBE, describe, -dead, verify|dead-letters list|dead-letters replay",
    "READ, read, -dead, verify|dead-letters list|dead-letters replay|dead-letters discard --all",
    "WRITE, write to, -dead, dead-letters replay|dead-letters discard --all"
  })
  void onATopic(AclOperation operation, String verb, String suffix, String commands) {
    List<AclBinding> rules = deny(operation, ResourceType.TOPIC, sink.name + suffix);
    for (String command : commands.split("\\|", -1)) {
      assertThat(sink.run(command).failure())
          .as(command)
          .contains("may not " + verb + " topic " + sink.name + suffix + ".");
    }
    checkNothingChanged(rules);
  }

  @Test
  void onTheGroup() throws IOException {
    // With an offset stored for each partition, nothing needs the group's offsets.
    sink.change(1, "{}");
    sink.load();
    List<AclBinding> rules =
        deny(AclOperation.DESCRIBE, ResourceType.GROUP, "connect-" + sink.name);
    String reason = "may not describe group connect-" + sink.name;
    assertThat(sink.run("dead-letters replay").failure()).contains(reason);
    try (ConnectStandIn connect = new ConnectStandIn(sink)) {
      assertThat(connect.run("rewind", "--to=1h", "--yes").failure()).contains(reason);
      assertThat(connect.changes()).isEmpty();
    }
    checkNothingChanged(rules);
  }

  @Test
  void noCommandNeedsTheTopicsSettings() {
    deny(AclOperation.DESCRIBE_CONFIGS, ResourceType.TOPIC, sink.name);
    assertThat(sink.run("status --json").rows("partitions", "expiring"))
        .containsExactly("null", "null");
    sink.run("verify").endedWith(0);
    assertThat(sink.run("dead-letters replay --json").rows("replayed", "loaded", "failed"))
        .containsExactly("1 1");
  }

  private void checkNothingChanged(List<AclBinding> rules) {
    Kafka.await(kafka.admin().deleteAcls(rules.stream().map(AclBinding::toFilter).toList()).all());
    awaitRules(rules.get(1), 0);
    assertThat(sink.store.rows("t", "id")).doesNotContain(row(2));
    assertThat(sink.run("dead-letters list").endedWith(3)).contains("Dead letters to replay: 2.");
  }

  private static List<AclBinding> deny(AclOperation operation, ResourceType type, String name) {
    ResourcePattern resource = new ResourcePattern(type, name, PatternType.LITERAL);
    List<AclBinding> rules =
        List.of(
            new AclBinding(
                resource,
                new AccessControlEntry("User:*", "*", AclOperation.ALL, AclPermissionType.ALLOW)),
            new AclBinding(
                resource,
                new AccessControlEntry("User:*", "*", operation, AclPermissionType.DENY)));
    Kafka.await(kafka.admin().createAcls(rules).all());
    awaitRules(rules.get(1), 1);
    return rules;
  }

  private static void awaitRules(AclBinding rule, int count) {
    Wait.until(
        "the broker has applied the ACLs",
        () -> Kafka.await(kafka.admin().describeAcls(rule.toFilter()).values()).size() == count);
  }
}
