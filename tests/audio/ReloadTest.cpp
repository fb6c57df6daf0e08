#include "audio/Rig.hpp"

#if CF_DEBUG

namespace Caffeine::Testing {

class Reload : public Rig {
protected:
    /// Runs the game, without mixing, until it has been given another version of `name`.
    template <typename T, typename Save>
    void reload(const char* name, Save save) {
        const auto asset = assets.loadSync<T>(name);
        const u32 before = asset.version();
        save();
        ASSERT_TRUE(eventually([&] {
            assets.tick();
            return asset.version() > before;
        }));
        audio.update(0);
    }

    void saveEffect(const Sound& sound) {
        reload<Assets::AudioClip>("effect.caf", [&] { cook("effect.caf", sound); });
    }

    void saveMusic(const Sound& sound) {
        reload<Assets::AudioStream>("music.caf", [&] { cook("music.caf", sound); });
    }
};

TEST_F(Reload, AnEffectThatPlaysOnceEndsAsItBegan) {
    const Signal before = noise(5000), after = noise(500, 7);
    cook("effect.caf", both(before));
    audio.playSFX("effect.caf");
    Mix mix = render(1000);
    saveEffect(both(after));
    EXPECT_TRUE(matches((mix += render(4000)).left, before));

    render(2000);
    audio.playSFX("effect.caf");
    EXPECT_TRUE(matches(render(500).left, after));
}

TEST_F(Reload, LoopsAndMusicGoOnFromTheSameFrameOfTheNewVersion) {
    const Signal silence(9000), after = noise(9000, 7);
    cook("effect.caf", {noise(9000), silence});
    cook("music.caf", {silence, noise(9000)});
    const VoiceHandle voice = audio.playSFX("effect.caf", {.volume = 0.5f, .loop = true})->handle();
    audio.playMusic("music.caf", {.volume = 0.5f, .loop = false});
    render(1000);

    saveEffect({after, silence});
    saveMusic({silence, after});
    render(2 * kSettle);
    const Mix mix = render(1000);
    const Signal expected = slice(after, 1000 + 2 * kSettle, 2000 + 2 * kSettle);
    EXPECT_TRUE(matches(mix.left, expected, 0.5f, 1e-6f));
    EXPECT_TRUE(matches(mix.right, expected, 0.5f, 1e-6f));
    EXPECT_TRUE(audio.source(voice));
}

TEST_F(Reload, ANewLengthRateAndChannelCountComeInWithoutAClick) {
    const Sound before = both(Signal(kRate, 0.25f));
    const Sound after{Signal(100, 0.5f), {}, 22050, 16};
    const auto expectChange = [&](auto save) {
        Mix mix = render(5000);
        save();
        mix += render(2000);
        EXPECT_NEAR(mix.left.back(), 0.5f * kCentre, 1e-3);
        EXPECT_LE(largestStep(mix.left), 0.5f / kRamp);
    };
    cook("effect.caf", before);
    audio.attachEmitter(1, {.clipPath = "effect.caf", .loop = true});
    expectChange([&] { saveEffect(after); });

    restart();
    cook("music.caf", before);
    audio.playMusic("music.caf");
    expectChange([&] { saveMusic(after); });
}

TEST_F(Reload, WhatIsPausedStaysSoAndResumesWithTheNewVersion) {
    cook("effect.caf", both(Signal(1000, 0.5f)));
    cook("music.caf", both(Signal(1000, 0.25f)));
    AudioSource* source = audio.playSFX("effect.caf", {.loop = true});
    audio.playMusic("music.caf");
    render(100);
    source->pause();
    audio.setMusicPaused(true);
    saveEffect(both(Signal(1000, 0.125f)));
    saveMusic(both(Signal(1000, 0.0625f)));
    EXPECT_EQ(settled(), Vec2{});
    source->play();
    audio.setMusicPaused(false);
    EXPECT_EQ(settled().x, 0.1875f);
}

TEST_F(Reload, ASourceThatIsPlayedAgainHasTheNewVersionAndFollowsTheNext) {
    cook("effect.caf", both(Signal(1000, 0.5f)));
    auto held = assets.loadSync<Assets::AudioClip>("effect.caf");
    AudioSource* source = audio.playSFX(held, {.loop = true});
    source->stop();
    settled();
    saveEffect(both(Signal(1000, 0.25f)));
    source->play();
    EXPECT_EQ(settled().x, 0.25f);
    held.reset();
    saveEffect(both(Signal(1000, 0.125f)));
    EXPECT_EQ(settled().x, 0.125f);
}

TEST_F(Reload, MusicThatASlowSaveCutOffComesBack) {
    cook("next.caf", both(Signal(100000, 0.25f)));
    cook("music.caf", both(Signal(100000, 0.5f)));
    audio.playMusic("music.caf");
    render(100);
    std::filesystem::resize_file(folder / "music.caf", 0);
    EXPECT_EQ(render(kRate).left.back(), 0.0f);
    audio.update(0);
    EXPECT_FALSE(audio.stats().musicPlaying);

    reload<Assets::AudioStream>("music.caf",
                                [&] { folder.write("music.caf", folder.read("next.caf")); });
    EXPECT_GT(audio.musicTime(), 0.1);
    EXPECT_EQ(settled().x, 0.25f);
}

} // namespace Caffeine::Testing

#endif
