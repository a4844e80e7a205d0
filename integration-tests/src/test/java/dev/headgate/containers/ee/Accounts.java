package dev.headgate.containers.ee;

import jakarta.enterprise.context.RequestScoped;
import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.json.bind.annotation.JsonbTransient;
import jakarta.validation.Valid;
import jakarta.validation.Validation;
import jakarta.validation.ValidatorFactory;
import jakarta.validation.constraints.Size;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import javax.cache.Caching;

/** Knows nothing of Headgate, and relies on what the server chooses by looking at the application's jars. */
@Path("accounts")
@RequestScoped
@Consumes("application/json")
@Produces("application/json")
public class Accounts {
    public static class Account {
        @JsonbProperty("login")
        @Size(min = 3, message = "${validatedValue} is shorter than {min}")
        public String name = "ann";

        @JsonbTransient
        public String passwordHash = "secret";

        public LocalDate since = LocalDate.of(2020, 1, 2);
        public String nickname;
    }

    @GET
    public Account read() {
        return new Account();
    }

    @POST
    public Account write(@Valid Account account) {
        return account;
    }

    @GET
    @Path("caches")
    public List<String> caches() {
        List<String> providers = new ArrayList<>();
        Caching.getCachingProviders()
                .forEach(each -> providers.add(each.getClass().getName()));
        return providers;
    }

    @GET
    @Path("validator")
    public List<String> validator() {
        Account account = new Account();
        account.name = "x";
        try (ValidatorFactory factory = Validation.buildDefaultValidatorFactory()) {
            var violation = factory.getValidator().validate(account).iterator().next();
            Class<?> provider = violation.getClass();
            boolean fromServer = !getClass().getClassLoader().equals(provider.getClassLoader());
            return List.of(violation.getMessage(), provider.getName(), "from the server: " + fromServer);
        }
    }
}
