package io.laketender.table.ducklake.internal.libpq;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * libpq's keywords, each with its environment variable and, where not every value can be honoured,
 * those that can.
 */
enum Keyword {
  HOST("PGHOST"),
  HOSTADDR("PGHOSTADDR"),
  PORT("PGPORT"),
  DBNAME("PGDATABASE"),
  USER("PGUSER"),
  PASSWORD("PGPASSWORD"),
  PASSFILE("PGPASSFILE"),
  SERVICE("PGSERVICE"),
  OPTIONS("PGOPTIONS"),
  APPLICATION_NAME("PGAPPNAME"),
  FALLBACK_APPLICATION_NAME(null),
  CONNECT_TIMEOUT("PGCONNECT_TIMEOUT"),
  TARGET_SESSION_ATTRS(
      "PGTARGETSESSIONATTRS", "any read-write read-only primary standby prefer-standby"),
  LOAD_BALANCE_HOSTS("PGLOADBALANCEHOSTS", "disable random"),

  REQUIRE_AUTH("PGREQUIREAUTH"),
  CHANNEL_BINDING("PGCHANNELBINDING", "disable prefer require"),
  GSSENCMODE("PGGSSENCMODE", "disable prefer require"),
  KRBSRVNAME("PGKRBSRVNAME"),
  GSSLIB("PGGSSLIB"),
  SSLMODE("PGSSLMODE", "disable allow prefer require verify-ca verify-full"),
  REQUIRESSL("PGREQUIRESSL", "0 1"),
  SSLNEGOTIATION("PGSSLNEGOTIATION", "postgres direct"),
  SSLROOTCERT("PGSSLROOTCERT"),
  SSLCERT("PGSSLCERT"),
  SSLKEY("PGSSLKEY"),
  SSLPASSWORD(null),
  SSLCERTMODE("PGSSLCERTMODE", "disable allow"),
  SSL_MIN_PROTOCOL_VERSION("PGSSLMINPROTOCOLVERSION", "TLSv1 TLSv1.1 TLSv1.2 TLSv1.3"),
  SSL_MAX_PROTOCOL_VERSION("PGSSLMAXPROTOCOLVERSION", "TLSv1.2 TLSv1.3"),

  // These only tune a connection, whose encoding and deadlines Laketender sets itself.
  CLIENT_ENCODING(null),
  KEEPALIVES(null),
  KEEPALIVES_IDLE(null),
  KEEPALIVES_INTERVAL(null),
  KEEPALIVES_COUNT(null),
  TCP_USER_TIMEOUT(null),
  SSLCOMPRESSION(null),
  MAX_PROTOCOL_VERSION(null),

  // The driver has nothing for these, so they are taken only where they ask for what it does.
  SSLSNI("PGSSLSNI", "1"),
  GSSDELEGATION("PGGSSDELEGATION", "0"),
  MIN_PROTOCOL_VERSION("PGMINPROTOCOLVERSION", "3.0"),
  REPLICATION(null, "false off no 0"),
  SSLCRL("PGSSLCRL", ""),
  SSLCRLDIR("PGSSLCRLDIR", ""),
  SSLKEYLOGFILE(null, ""),
  REQUIREPEER("PGREQUIREPEER", ""),
  SCRAM_CLIENT_KEY(null, ""),
  SCRAM_SERVER_KEY(null, ""),
  OAUTH_ISSUER(null, ""),
  OAUTH_CLIENT_ID(null, ""),
  OAUTH_CLIENT_SECRET(null, ""),
  OAUTH_SCOPE(null, "");

  private final @Nullable String variable;
  private final @Nullable String values;

  Keyword(@Nullable String variable) {
    this(variable, null);
  }

  Keyword(@Nullable String variable, @Nullable String values) {
    this.variable = variable;
    this.values = values;
  }

  static Optional<Keyword> named(String text) {
    return Arrays.stream(values()).filter(keyword -> keyword.toString().equals(text)).findFirst();
  }

  Optional<String> variable() {
    return Optional.ofNullable(variable);
  }

  /** What to do, if this value cannot be honoured. */
  Optional<String> remedyFor(String value) {
    if (values == null || List.of(values.split(" ", -1)).contains(value)) {
      return Optional.empty();
    }
    return Optional.of(values.isEmpty() ? "leave it out" : "use " + values.replace(" ", " or "));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
