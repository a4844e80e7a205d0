package dev.headgate.admin;

import dev.headgate.testbed.Poll;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.logging.Level;
import org.jspecify.annotations.Nullable;
import org.openqa.selenium.By;
import org.openqa.selenium.ElementNotInteractableException;
import org.openqa.selenium.NoSuchElementException;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, in Berlin. Both programs come from the PATH, so Selenium downloads nothing. Every step waits for its element. */
final class Browser {
    /** A class that uses the browser holds this {@code @ResourceLock}. */
    static final String LOCK = "browser";

    static final int DESKTOP = 1360;
    static final int PHONE = 390;

    /** The page polls eight times as often. A test may add other delays to {@code hurried}. */
    private static final String HURRY = """
            window.hurried = [2000];
            const later = setTimeout;
            window.setTimeout = (task, millis) => later(task, hurried.includes(millis) ? millis / 8 : millis);
            """;

    private static @Nullable Browser shared;

    final ChromeDriver driver;

    /** Starting Chromium takes longer than most tests, so all share one. Each site has its own port, and so its own storage. */
    static synchronized Browser shared() {
        if (shared == null) {
            shared = new Browser();
            Runtime.getRuntime().addShutdownHook(new Thread(shared.driver::quit));
        }
        return shared;
    }

    private Browser() {
        var options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
        driver.executeCdpCommand("Page.addScriptToEvaluateOnNewDocument", Map.of("source", HURRY));
        driver.executeCdpCommand("Emulation.setTimezoneOverride", Map.of("timezoneId", "Europe/Berlin"));
        resize(DESKTOP);
    }

    /** Sets the width of the page. A window could not be as narrow as a phone. */
    void resize(int width) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 1000, "deviceScaleFactor", 1, "mobile", false));
    }

    Object script(String body, Object... arguments) {
        return driver.executeScript(body, arguments);
    }

    private static File onPath(String program) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> new File(directory, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(
                        () -> new IllegalStateException(program + " is not on the PATH; scripts/test installs it"));
    }

    void open(Site site, String fragment) {
        driver.get(site.uri("/headgate/") + fragment);
    }

    void click(String selector) {
        with(selector, WebElement::click);
    }

    void type(String selector, String text) {
        with(selector, field -> {
            field.clear();
            field.sendKeys(text);
        });
    }

    /** Gives a reason in the open dialog, and confirms. */
    void confirm(String reason) {
        type("#reason", reason);
        click("#confirm");
    }

    String text() {
        return (String) driver.executeScript("return document.body.innerText");
    }

    void awaitText(String... parts) {
        try {
            Poll.until(
                    "the page says " + List.of(parts),
                    () -> Arrays.stream(parts).allMatch(text()::contains));
        } catch (IllegalStateException e) {
            throw new AssertionError(e.getMessage() + ", but it says:\n" + text() + "\n" + errors(), e);
        }
    }

    int count(String selector) {
        return driver.findElements(By.cssSelector(selector)).size();
    }

    /** Script errors and breaches of the content policy since the last call. Refusals by the API are neither. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().intValue() >= Level.WARNING.intValue())
                .map(LogEntry::getMessage)
                .filter(message -> !message.matches("\\S+/api/\\S+ - Failed to load resource.*"))
                .toList();
    }

    /** With {@code -Dscreenshots}, saves the window under target/screenshots. */
    void screenshot(String name) {
        if (System.getProperty("screenshots") == null) {
            return;
        }
        try {
            Path directory = Files.createDirectories(Path.of("target", "screenshots"));
            Files.write(directory.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void with(String selector, Consumer<WebElement> action) {
        Poll.until(selector + " can be used", () -> {
            try {
                action.accept(driver.findElement(By.cssSelector(selector)));
                return true;
            } catch (NoSuchElementException | StaleElementReferenceException | ElementNotInteractableException notYet) {
                return false;
            }
        });
    }

    /** Leaves the page, and forgets what a later site on the same port could find. */
    void leave() {
        script("if (location.protocol === 'http:') sessionStorage.clear()");
        driver.get("about:blank");
    }
}
