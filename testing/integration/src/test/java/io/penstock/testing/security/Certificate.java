package io.penstock.testing.security;

import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.cli.demo.cluster.KafkaJvm;
import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.cli.demo.cluster.TempFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A new self-signed certificate for the loopback address, with its key. */
public final class Certificate {
  public static final String PASSWORD = "CANARY";

  private final TempFolder folder = TempFolder.create("tls");
  private final KeyStore keys;

  public Certificate() {
    List<String> command =
        new ArrayList<>(List.of(KafkaJvm.java().resolveSibling("keytool").toString()));
    command.addAll(
        List.of(
            "-genkeypair",
            "-alias",
            "key",
            "-keyalg",
            "RSA",
            "-dname",
            "CN=test",
            "-storepass",
            PASSWORD));
    command.addAll(List.of("-ext", "san=ip:" + Loopback.HOST, "-keystore", keyStore().toString()));
    ChildProcess.start("keytool", command, folder.resolve("log"), "KILL").awaitSuccess();
    try {
      keys = KeyStore.getInstance(keyStore().toFile(), PASSWORD.toCharArray());
      folder.write("certificate.pem", pem("CERTIFICATE", keys.getCertificate("key").getEncoded()));
      folder.write(
          "key.pem", pem("PRIVATE KEY", keys.getKey("key", PASSWORD.toCharArray()).getEncoded()));
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** In PKCS #12. It serves as a trust store too. */
  public Path keyStore() {
    return folder.resolve("keys.p12");
  }

  Path certificateFile() {
    return folder.resolve("certificate.pem");
  }

  Path keyFile() {
    return folder.resolve("key.pem");
  }

  public SSLContext serverContext() throws GeneralSecurityException {
    KeyManagerFactory managers =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    managers.init(keys, PASSWORD.toCharArray());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(managers.getKeyManagers(), null, null);
    return context;
  }

  private static String pem(String label, byte[] content) {
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
        .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content));
  }
}
