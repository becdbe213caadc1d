package com.example.tenants;

import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.Module;
import com.google.inject.multibindings.MapBinder;
import io.laketender.Laketender;
import io.laketender.core.Maintenance;
import io.laketender.core.event.RunListener;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.storage.StoreFactory;
import java.nio.file.Path;
import java.util.Map;

/**
 * Maintains the tables of several tenants with one {@link Laketender}, on a store of its own, and
 * keeps an audit log.
 *
 * <p>Usage: {@code TenantService VAULT_FOLDER AUDIT_LOG RETENTION TENANT=TOKEN...}, with a
 * retention such as {@code 30d}. A real service would fetch the tokens from its secret store.
 */
public final class TenantService {
  private TenantService() {}

  public static void main(String[] arguments) {
    Vault vault = new Vault(Path.of(arguments[0]));
    AuditLog audit = new AuditLog(Path.of(arguments[1]));
    Options options = Options.none().withText(CommonOptions.OLDER_THAN, arguments[2]);

    Module own =
        binder -> {
          MapBinder.newMapBinder(binder, String.class, StoreFactory.class)
              .addBinding(VaultStore.SCHEME)
              .toInstance(
                  settings ->
                      new VaultStore(vault, settings.storageOptions().get(VaultStore.TOKEN)));
          binder.bind(RunListener.class).toInstance(audit);
        };
    Injector injector = Guice.createInjector(Laketender.builder().toModule(), own);

    try (Laketender tender = injector.getInstance(Laketender.class)) {
      for (int index = 3; index < arguments.length; index++) {
        String[] tenantAndToken = arguments[index].split("=", 2);
        maintain(tender, tenantAndToken[0], tenantAndToken[1], options);
      }
    }
  }

  private static void maintain(Laketender tender, String tenant, String token, Options options) {
    try (Maintenance tables =
        tender.open(
            VaultStore.SCHEME + "://" + tenant + "/tables", Map.of(VaultStore.TOKEN, token))) {
      OptimizationReport report = tables.optimize(options);
      report.requireSuccess();
      report.blocked().forEach(work -> System.err.println(tenant + ": " + work.message()));
    }
  }
}
